//go:build !amd64 || purego

package delimited

func fastestKernels() kernels { return portableKernels }
