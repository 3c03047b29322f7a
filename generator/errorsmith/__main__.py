"""The entry point of the `gen` and `errorsmith` scripts."""

import gc


def main() -> None:
    # A run is short and builds many objects with no cycles, so collecting only costs time.
    gc.disable()
    try:
        from .cli import app

        app()
    finally:
        gc.freeze()  # Skips the collection that Python runs on the way out.


if __name__ == "__main__":
    main()
