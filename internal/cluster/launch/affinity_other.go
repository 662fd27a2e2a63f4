//go:build !linux

package launch

// allowedCPUs returns nil: this system does not say.
func allowedCPUs() []int { return nil }
