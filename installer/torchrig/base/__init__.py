"""What any part of the tool needs: errors, the console, files, child processes and settings."""
