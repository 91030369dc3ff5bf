"""Works out the edits that rename a row or waive failures. Nothing here writes a file."""
