"""The quick commands import no slow library that they can do without."""

from support.activation import add_generation, posix_only

FOR_RECIPES = {"pydantic", "yaml", "packaging.specifiers"}


@posix_only
def test_quick_commands_import_only_what_they_use(tool, tmp_path):
    add_generation(tmp_path / "prefix")
    prefix = ("--prefix", tmp_path / "prefix")
    assert tool.slow_imports("--help") == set()
    assert tool.slow_imports("list", *prefix) == set()
    assert tool.slow_imports("verify", *prefix, code=1) == set()  # This generation has no fingerprints.
    assert tool.slow_imports("run", *prefix, "--", "true") == set()
    assert tool.slow_imports("env", *prefix) == {"jinja2"}
    assert tool.slow_imports("detect") == FOR_RECIPES
    assert tool.slow_imports("install", "--recipe", "cpu", "--dry-run") == FOR_RECIPES
    # An install with nothing to do adds no module to these. test_recipes_end_to_end.py runs a real one.
    assert tool.slow_imports("install", "--help") == set()
