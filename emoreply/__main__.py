from emoreply.cli import run

run()
