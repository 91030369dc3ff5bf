"""Who names which row. `index.uses_of(scope)` answers that for every check, command and tool."""
