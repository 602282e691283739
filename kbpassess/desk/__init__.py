"""What the screens for every kind of task share. Only `kinds` knows which kinds there are."""
