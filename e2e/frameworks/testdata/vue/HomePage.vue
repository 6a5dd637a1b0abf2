<script setup>
import { onMounted, ref } from 'vue'

const isBroken = ref(false)
function crash(message) {
  throw new Error(message)
}
onMounted(() => crash('start crash'))
</script>

<template>
  <button @click="crash('handler crash')">handler</button>
  <button @click="$router.push('/broken')">router</button>
  <button @click="isBroken = true">render</button>
  <p v-if="isBroken">{{ crash('render crash') }}</p>
</template>
