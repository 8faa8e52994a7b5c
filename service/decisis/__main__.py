from decisis.cli import main

main()
