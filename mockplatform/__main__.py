from mockplatform.cli import main

main(prog_name="mockplatform")
