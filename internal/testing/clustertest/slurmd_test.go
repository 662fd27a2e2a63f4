//go:build cluster && linux

package clustertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hitucc/internal/testing/mpitest"
)

// Each node claims two CPUs, whatever the machine has. Jobs are scheduled at
// once, and a requeued one need not wait the usual two minutes. salloc opens its
// shell on a node, as at most sites.
const slurmConf = `
ClusterName=test
SlurmctldHost=alder
SlurmUser=root
AuthInfo=socket=DIR/munge.socket,cred_expire=5
StateSaveLocation=DIR/state
SlurmdSpoolDir=DIR/local/spool
TmpFS=DIR/local
SlurmctldPidFile=DIR/slurmctld.pid
SlurmdPidFile=DIR/local/slurmd.pid
SlurmctldLogFile=DIR/slurm.log
SlurmdLogFile=DIR/slurm.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerType=sched/builtin
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
LaunchParameters=use_interactive_step
NodeName=alder,birch,cedar CPUs=2
PartitionName=all Nodes=ALL Default=YES MaxTime=2-00:00:00 State=UP
`

// startSLURM starts a controller on the first host and a node on each.
func (c *cluster) startSLURM(t *testing.T) {
	need(t, "munged", "slurmctld", "slurmd", "sbatch")
	in := func(name string) string { return filepath.Join(c.shared, name) }
	write(t, in("slurm.conf"), strings.ReplaceAll(slurmConf, "DIR", c.shared))
	write(t, in("cgroup.conf"), "CgroupPlugin=cgroup/v1\n") // v2 would call on systemd
	check(t, os.Chmod(c.shared, 0o755))
	c.env = append(c.env, "SLURM_CONF="+in("slurm.conf"))

	succeed(t, c.command(t, 0, "mungekey", "--create", "--keyfile", in("munge.key")))
	c.daemon(t, 0, "munged", "--foreground", "--socket", in("munge.socket"), "--key-file", in("munge.key"),
		"--pid-file", in("munge.pid"), "--seed-file", in("munge.seed"))
	if !mpitest.Eventually(func() bool { return c.run(t, "munge", "--no-input", "--socket", in("munge.socket")).Status == 0 }) {
		t.Fatal("munged did not come up")
	}
	c.daemon(t, 0, "slurmctld", "-D")
	for host := range c.hosts {
		c.daemon(t, host, "slurmd", "-D")
	}
	if !mpitest.Eventually(func() bool { return c.run(t, "sinfo", "--noheader", "--format=%D %t").Stdout == "3 idle\n" }) {
		t.Fatalf("SLURM did not come up:\n%s", read(in("slurm.log")))
	}
}

func (c *cluster) daemon(t *testing.T, host int, args ...string) {
	cmd := c.command(t, host, args...)
	cmd.Cancel = func() error { return cmd.Process.Kill() }
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // it reports the kill at the end of the test
}

func (c *cluster) awaitEmptyQueue(t *testing.T) {
	t.Helper()
	if !mpitest.Eventually(func() bool { return c.run(t, "squeue", "--noheader") == mpitest.Result{} }) {
		t.Fatalf("jobs are left: %v", c.run(t, "squeue"))
	}
}

// batchJob is a job submitted to the cluster's SLURM.
type batchJob struct {
	t       *testing.T
	cluster *cluster
	id      string
}

// submit runs sbatch in the shared directory, with more variables in its environment.
func (c *cluster) submit(t *testing.T, env []string, args ...string) batchJob {
	cmd := c.command(t, 0, append([]string{"sbatch", "--parsable"}, args...)...)
	cmd.Env = append(cmd.Env, env...)
	return batchJob{t, c, strings.TrimSpace(succeed(t, cmd))}
}

// file returns the path of a file whose name has the job's number for JOB.
func (j batchJob) file(name string) string {
	return filepath.Join(j.cluster.shared, strings.Replace(name, "JOB", j.id, 1))
}

func (j batchJob) log() string {
	logs, err := filepath.Glob(j.file("*-JOB.log"))
	if err != nil || len(logs) == 0 {
		return ""
	}
	return read(logs[0])
}

// field returns a value that scontrol shows, such as JobState.
func (j batchJob) field(name string) string {
	_, rest, _ := strings.Cut(j.cluster.run(j.t, "scontrol", "--oneliner", "show", "job", j.id).Stdout, " "+name+"=")
	value, _, _ := strings.Cut(rest, " ")
	return value
}

func (j batchJob) ended() bool {
	state := j.field("JobState")
	return state != "PENDING" && state != "RUNNING" && state != "COMPLETING"
}

// await fails the test if the job ends, or stalls, before a condition holds.
func (j batchJob) await(what string, condition func() bool) {
	j.t.Helper()
	if !mpitest.Eventually(func() bool { return condition() || j.ended() }) || !condition() {
		j.t.Fatalf("job %s is %s, and never %s. Its log:\n%s\nSLURM's:\n%s", j.id, j.field("JobState"), what, j.log(), read(j.file("slurm.log")))
	}
}

func (j batchJob) awaitSuccess() {
	j.t.Helper()
	j.await("completed", func() bool { return j.field("JobState") == "COMPLETED" })
}

func script(t *testing.T, name string) string { return filepath.Join(mpitest.Root(t), "slurm", name) }
