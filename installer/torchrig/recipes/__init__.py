"""Recipes: validated data that says which build serves which hardware."""
