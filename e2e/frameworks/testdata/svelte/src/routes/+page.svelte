<script>
  import { goto } from '$app/navigation'
  import { onMount } from 'svelte'

  let isBroken = $state(false)
  function crash(message) {
    throw new Error(message)
  }
  onMount(async () => crash('start crash'))
</script>

<button onclick={() => crash('handler crash')}>handler</button>
<button onclick={() => goto('/broken/7')}>router</button>
<button onclick={() => (isBroken = true)}>render</button>
{#if isBroken}{crash('render crash')}{/if}
