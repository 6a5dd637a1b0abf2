package scrub_test

import "testing"

func TestVersionsStay(t *testing.T) {
	keeps(t,
		"Edge 18.19041 on CrOS x86_64 14541.0.0",
		"Mozilla/5.0 (Windows NT 10.0; rv:128.0) Gecko/20100101 Chrome/126.0.6478.127 Edg/131.0.0.0",
		"Android 14; SM-S918B [FBAV/458.0.0.38.108]",
		"Windows 10.0.19045.4291 and NVIDIA driver 31.0.15.5222",
		"bridge version 4.8.1.2, v1.2.3.4, Assembly Version=4.0.0.0",
		"worker v2024.11.1843, build 2025.03.14.1",
		"react@19.0.0-canary-7118f5dd7-20230705 typescript@5.5.0-dev.20240315",
	)
}
