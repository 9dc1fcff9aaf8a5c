"""An environment in other tools' formats, and the tool itself in shells and Jupyter."""
