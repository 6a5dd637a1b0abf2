// recipe: Workers
