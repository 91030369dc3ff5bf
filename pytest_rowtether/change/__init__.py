"""The one account of what a change added, removed, renamed and moved. Only this layer sees the baseline."""
