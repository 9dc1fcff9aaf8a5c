"""What keeps pip and uv from overwriting the vendor's build."""
