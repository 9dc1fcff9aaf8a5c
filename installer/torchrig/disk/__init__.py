"""The room that environments and caches take, and giving it back."""
