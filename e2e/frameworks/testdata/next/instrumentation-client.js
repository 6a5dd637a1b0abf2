// recipe: Next.js
