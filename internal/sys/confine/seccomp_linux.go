//go:build amd64 || arm64

package confine

import (
	"os"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// needed are the system calls that a confined process may make with any arguments.
// They are those of Go's runtime and of package os, rare paths included, and those
// that the C library and the race detector add in a build with cgo. None reaches
// beyond the process, but through a descriptor that it has or a path that
// Landlock judges.
var needed = []uint32{
	// Files.
	unix.SYS_READ, unix.SYS_WRITE, unix.SYS_READV, unix.SYS_WRITEV, unix.SYS_PREAD64, unix.SYS_LSEEK,
	unix.SYS_OPENAT, unix.SYS_CLOSE, unix.SYS_PIPE2, unix.SYS_GETDENTS64, unix.SYS_GETCWD, unix.SYS_READLINKAT,
	unix.SYS_FSTAT, unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2,
	// Waiting. Go sets up its poller at the first timer or file that needs it.
	unix.SYS_FUTEX, unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_SCHED_YIELD, unix.SYS_PPOLL,
	unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2, unix.SYS_EVENTFD2,
	unix.SYS_RESTART_SYSCALL, // how the kernel resumes a sleep in a process that was stopped
	// Memory.
	unix.SYS_MMAP, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE, unix.SYS_MINCORE, unix.SYS_BRK,
	// Threads. The C library aborts if a new one cannot register with rseq.
	unix.SYS_GETPID, unix.SYS_GETTID, unix.SYS_SCHED_GETAFFINITY, unix.SYS_RSEQ, unix.SYS_SET_ROBUST_LIST,
	unix.SYS_EXIT, unix.SYS_EXIT_GROUP,
	// Its own signals, and the profiler's timers.
	unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_SIGALTSTACK,
	unix.SYS_SETITIMER, unix.SYS_TIMER_CREATE, unix.SYS_TIMER_SETTIME, unix.SYS_TIMER_DELETE,
	// Questions. The clock's are real calls where there is no vDSO.
	unix.SYS_CLOCK_GETTIME, unix.SYS_GETTIMEOFDAY, unix.SYS_GETRANDOM, unix.SYS_UNAME,
	unix.SYS_GETUID, unix.SYS_GETEUID, unix.SYS_GETGID, unix.SYS_GETEGID,
}

// processFilter allows the process pid what it needs, and refuses every other
// call, such as one that a later kernel adds.
func processFilter(pid uint32) code { return newFilter(processRules(pid)...) }

func processRules(pid uint32) []code {
	return []code{
		anyOf(needed, pass),
		anyOf(neededHere, pass),
		anyOf([]uint32{unix.SYS_KILL, unix.SYS_TGKILL}, loadFirst, is(pid, pass), deny),
		is(unix.SYS_CLONE, loadFirst, when(bpf.JumpBitsSet, unix.CLONE_THREAD, pass), deny),
		is(unix.SYS_CLONE3, unknown),                                   // its flags are out of sight, and its callers fall back to clone
		is(unix.SYS_PRCTL, loadFirst, is(unix.PR_SET_VMA, pass), deny), // Go names its mappings
		// F_SETOWN and O_ASYNC would have the kernel signal another process.
		is(unix.SYS_FCNTL, loadSecond,
			anyOf([]uint32{unix.F_GETFD, unix.F_SETFD, unix.F_GETFL}, pass),
			is(unix.F_SETFL, loadThird, when(bpf.JumpBitsSet, unix.O_ASYNC, deny), pass),
			deny),
		deny,
	}
}

func filterProcess() error { return install(processFilter(uint32(os.Getpid())), everyThread) }

// administration are the calls by which root could change the whole machine.
// Landlock refuses mounts by itself.
var administration = []uint32{
	unix.SYS_ACCT, unix.SYS_ADJTIMEX, unix.SYS_CLOCK_ADJTIME, unix.SYS_CLOCK_SETTIME, unix.SYS_SETTIMEOFDAY,
	unix.SYS_INIT_MODULE, unix.SYS_FINIT_MODULE, unix.SYS_DELETE_MODULE, unix.SYS_KEXEC_LOAD, unix.SYS_KEXEC_FILE_LOAD,
	unix.SYS_BPF, unix.SYS_QUOTACTL, unix.SYS_REBOOT, unix.SYS_SWAPON, unix.SYS_SWAPOFF,
	unix.SYS_SETHOSTNAME, unix.SYS_SETDOMAINNAME,
}

// socketType masks the flags off a socket's type.
const socketType = 0xf

// threadFilter is for the thread tid and the programs that it starts. Nobody can
// list what those need, so it refuses a few calls and allows the rest.
func threadFilter(tid uint32) code {
	return newFilter(
		is(unix.SYS_SOCKET, deny),
		// A connected pair serves as a pipe, but one for datagrams can send to any address.
		is(unix.SYS_SOCKETPAIR,
			loadFirst, when(bpf.JumpNotEqual, unix.AF_UNIX, deny),
			loadSecond, code{bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: socketType}},
			anyOf([]uint32{unix.SOCK_STREAM, unix.SOCK_SEQPACKET}, pass),
			deny),
		is(unix.SYS_IO_URING_SETUP, unknown),                                                      // a ring can make sockets, and its users fall back
		is(unix.SYS_IOCTL, loadSecond, anyOf([]uint32{unix.TIOCSTI, unix.TIOCLINUX}, deny), pass), // typing into a terminal
		anyOf(administration, deny),
		// Landlock counts the thread as one of the programs, which could so kill or
		// trace this process through it.
		anyOf([]uint32{unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_PIDFD_OPEN, unix.SYS_PROCESS_VM_WRITEV},
			loadFirst, is(tid, deny), pass),
		anyOf([]uint32{unix.SYS_TGKILL, unix.SYS_RT_TGSIGQUEUEINFO, unix.SYS_PTRACE}, loadSecond, is(tid, deny), pass),
		pass,
	)
}

func filterThread() error { return install(threadFilter(uint32(unix.Gettid())), thisThread) }
