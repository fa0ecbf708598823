from devmem.cli.main import main

raise SystemExit(main())
