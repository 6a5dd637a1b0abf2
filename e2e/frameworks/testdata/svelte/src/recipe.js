// recipe: Svelte
