"""accelerate launch train.py recipes/NAME.yaml [key=value ...]"""

from eptx.training.run import main

if __name__ == "__main__":
    main()
