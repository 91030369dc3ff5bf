from pytest_rowtether.cli import run

run()
