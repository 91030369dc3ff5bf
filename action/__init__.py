"""The GitHub Action. `main` wires it up; `runner`, `api` and `clone` are its only ways to the outside."""
