package launch

import "golang.org/x/sys/unix"

// allowedCPUs returns the CPUs that this process is bound to, or nil if unknown.
func allowedCPUs() []int {
	var mask unix.CPUSet
	if unix.SchedGetaffinity(0, &mask) != nil {
		return nil
	}
	var allowed []int
	for cpu := range maxCPUs {
		if mask.IsSet(cpu) {
			allowed = append(allowed, cpu)
		}
	}
	return allowed
}
