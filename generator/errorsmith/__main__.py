"""The entry point of the `gen` and `errorsmith` scripts."""

import gc


def main() -> None:
    # A run is short and builds many objects with no cycles, so collecting only costs time.
    gc.disable()
    from .cli import app

    try:
        app()
    finally:
        gc.freeze()  # Skips the collection that Python runs on the way out.


if __name__ == "__main__":
    main()
