//go:build cluster && linux

// Package clustertest tries the program the way a cluster runs it: across
// hosts, under SLURM, with each MPI, and installed. `make test-cluster` runs the
// tests, which have the build tag cluster and need root on Linux.
//
// The hosts are namespaces of this machine, on a network of their own that has
// no route out. They and their daemons end with the tests.
package clustertest

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"hitucc/internal/testing/brute"
	"hitucc/internal/testing/mpitest"
)

// TestMain runs the tests again in PID and mount namespaces of their own, so
// that no process or mount outlives them, however they end. The shell is there
// to reap orphans.
func TestMain(m *testing.M) {
	const inside = "HITUCC_CLUSTER_TEST_INSIDE"
	if os.Getenv(inside) != "" {
		os.Exit(m.Run())
	}
	if os.Geteuid() != 0 {
		fmt.Fprintln(os.Stderr, "the cluster tests make network namespaces and start SLURM, so they need root")
		os.Exit(1)
	}
	args := []string{"--pid", "--fork", "--kill-child", "--mount-proc", "bash", "-c", `"$@"; exit $?`, "bash"}
	cmd := exec.Command("unshare", append(args, os.Args...)...)
	// Inside an allocation, the job's variables would lead to the real SLURM.
	for _, setting := range os.Environ() {
		if !strings.HasPrefix(setting, "SLURM") && !strings.HasPrefix(setting, "SBATCH") {
			cmd.Env = append(cmd.Env, setting)
		}
	}
	cmd.Env = append(cmd.Env, inside+"=1", "PATH="+os.Getenv("PATH")+":/usr/sbin:/sbin")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

var hostNames = []string{"alder", "birch", "cedar"}

// cluster is three hosts that share one directory.
type cluster struct {
	shared string
	local  string   // each host has its own directory of this name
	hosts  []string // for each, the process that holds its namespaces
	env    []string
}

// need skips a test if a tool is missing. CI installs them all, so there it fails.
func need(t *testing.T, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "true" {
			t.Fatal(err)
		} else if err != nil {
			t.Skipf("needs %s on PATH; .ci/run lists the packages", tool)
		}
	}
}

func startCluster(t *testing.T) *cluster {
	need(t, "ip", "nsenter")
	// Sockets go here, and their paths must be short.
	shared, err := os.MkdirTemp("", "cluster")
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(shared)) })
	c := &cluster{shared: shared, local: filepath.Join(shared, "local")}
	check(t, os.Mkdir(c.local, 0o755))

	names := "127.0.0.1 localhost\n"
	for i, name := range hostNames {
		names += fmt.Sprintf("10.77.0.%d %s\n", i+1, name)
	}
	write(t, filepath.Join(shared, "hosts"), names)

	// The agent stands in for ssh.
	agent := "#!/bin/sh\ncase $1 in\n"
	for i, name := range hostNames {
		c.hosts = append(c.hosts, c.boot(t, name))
		agent += fmt.Sprintf("%s) host=%s ;;\n", name, c.hosts[i])
	}
	agent += "*) exit 255 ;;\nesac\nshift\nexec nsenter -t $host -n -u -m sh -c \"$*\"\n"
	write(t, filepath.Join(shared, "agent"), agent)
	c.env = []string{"OMPI_MCA_plm_rsh_agent=" + filepath.Join(shared, "agent")}

	c.shell(t, 0, "ip link add switch type bridge; ip address add 10.77.0.1/24 dev switch; ip link set switch up")
	for i := 1; i < len(c.hosts); i++ {
		c.shell(t, 0, fmt.Sprintf("ip link add port%d type veth peer name eth0 netns %s; ip link set port%[1]d master switch up", i, c.hosts[i]))
		c.shell(t, i, fmt.Sprintf("ip address add 10.77.0.%d/24 dev eth0; ip link set eth0 up", i+1))
	}
	return c
}

// boot makes a host, and returns the ID of a process in it.
func (c *cluster) boot(t *testing.T, name string) string {
	cmd := exec.Command("sh", "-ec", `
		hostname "$1"
		mount --bind "$2/hosts" /etc/hosts
		mount -t tmpfs local "$2/local"
		mount -t tmpfs shm /dev/shm
		ip link set lo up
		echo up
		exec sleep infinity`, "sh", name, c.shared)
	cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWUTS | syscall.CLONE_NEWNS}
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() {
		check(t, cmd.Process.Kill())
		_ = cmd.Wait() // it reports the kill
	})
	if _, err := bufio.NewReader(out).ReadString('\n'); err != nil {
		t.Fatalf("host %s did not come up: %v", name, err)
	}
	return strconv.Itoa(cmd.Process.Pid)
}

// command prepares a command on a host, in the shared directory.
func (c *cluster) command(t *testing.T, host int, args ...string) *exec.Cmd {
	enter := []string{"-t", c.hosts[host], "-n", "-u", "-m", "env", "-C", c.shared}
	cmd := mpitest.Command(t, "nsenter", append(enter, args...)...)
	// The hosts share /tmp, where daemons with the same number would collide.
	cmd.Env = append(append(cmd.Env, c.env...), "OMPI_MCA_orte_tmpdir_base="+c.local)
	return cmd
}

// run runs a command on the first host.
func (c *cluster) run(t *testing.T, args ...string) mpitest.Result {
	t.Helper()
	return mpitest.Wait(t, c.command(t, 0, args...))
}

func (c *cluster) shell(t *testing.T, host int, script string) {
	t.Helper()
	succeed(t, c.command(t, host, "sh", "-ec", script))
}

// succeed runs a command that must not fail, and returns its output.
func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	r := mpitest.Wait(t, cmd)
	if r.Status != 0 {
		t.Fatalf("%s: %v", cmd, r)
	}
	return r.Stdout
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.WriteFile(path, []byte(text), 0o755))
}

// read returns a file's text, or the error in its place.
func read(path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// writeTable writes rows under a header.
func writeTable(t *testing.T, path string, rows [][]string) {
	var text strings.Builder
	header := make([]string, len(rows[0]))
	for column := range header {
		header[column] = "c" + strconv.Itoa(column)
	}
	for _, row := range append([][]string{header}, rows...) {
		text.WriteString(strings.Join(row, ",") + "\n")
	}
	write(t, path, text.String())
}

// noise returns rows of independent columns, each with so many values.
func noise(count, columns int, values func(column int) int) [][]string {
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([][]string, count)
	for i := range rows {
		for column := range columns {
			rows[i] = append(rows[i], strconv.Itoa(random.IntN(values(column))))
		}
	}
	return rows
}

// smallTable writes a table, and returns its keys by brute force, as
// --format indexes prints them.
func smallTable(t *testing.T, path string) (keys string) {
	const columns = 12
	rows := noise(200, columns, func(column int) int { return 3 + column })
	writeTable(t, path, rows)
	for _, key := range brute.Keys(rows, columns, brute.Options{}) {
		keys += strings.Trim(fmt.Sprint(key), "[]") + "\n"
	}
	return keys
}
