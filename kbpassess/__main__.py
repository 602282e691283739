from kbpassess.cli import main

main(prog_name="kbpassess")
