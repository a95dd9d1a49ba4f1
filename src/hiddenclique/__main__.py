"""Where the `hiddenclique` command and `python -m hiddenclique` start."""

import gc

#: The objects that may be made before a collection of garbage. The imports make about half as many, and no garbage.
_UNCOLLECTED = 500_000


def start() -> None:
    """Run a command. With Python's own settings, collecting garbage would take a quarter of a short one's time."""
    gc.set_threshold(_UNCOLLECTED)
    from hiddenclique.cli.main import main

    try:
        main()
    finally:
        # This spares the collections with which Python ends.
        gc.freeze()


if __name__ == "__main__":
    start()
