package proc

// A process can leave its group and its session, and is adopted by init if its
// parent exits, so that nothing then says which command it came from. The one
// tie that it cannot cut is to an ancestor that is a "child subreaper" (see
// prctl(2)), which adopts it in init's place.
//
// A reaper is such an ancestor: a second copy of this program, which runs the
// commands of one Supervisor in turn. Whatever is below it when a command has
// exited belongs to that command, and is killed before the reply is sent.
//
// It reads requests on standard input and replies on standard output, in gob.
// Each command's three streams come before its request, over a socket. When the
// input is closed, by the Supervisor or by its death, the reaper kills all that
// is below it and exits.

import (
	"encoding/gob"
	"errors"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// reaperName is the whole command line of a reaper.
const reaperName = "lockstep-reaper"

// streamsSocket is the reaper's descriptor of the socket.
const streamsSocket = 3

type reaperRequest struct {
	Path      string
	Args, Env []string
	Dir       string
}

type reaperReply struct {
	Errno syscall.Errno // why the command did not start, or 0
	Exit  Exit
}

// Any program that has a Supervisor can so be its own reaper, with no call from
// its main function.
func init() {
	if len(os.Args) == 1 && os.Args[0] == reaperName {
		serveAsReaper()
		syscall.Exit(0) // os.Exit would run the hooks of -race and -cover
	}
}

func serveAsReaper() {
	unix.CloseOnExec(streamsSocket)
	unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // without it, the process group is still ended
	go func() {
		awaitHangup(unix.Stdin)
		for { // a last command may be about to start
			killDescendants(os.Getpid())
			time.Sleep(10 * time.Millisecond)
		}
	}()
	requests := gob.NewDecoder(os.Stdin)
	replies := gob.NewEncoder(os.Stdout)
	for {
		var request reaperRequest
		if requests.Decode(&request) != nil {
			return
		}
		streams, err := receiveStreams()
		if err != nil || replies.Encode(request.run(streams)) != nil {
			return
		}
	}
}

func receiveStreams() ([]int, error) {
	control := make([]byte, unix.CmsgSpace(3*4))
	_, n, _, _, err := unix.Recvmsg(streamsSocket, make([]byte, 1), control, unix.MSG_CMSG_CLOEXEC)
	if err != nil {
		return nil, err
	}
	messages, err := unix.ParseSocketControlMessage(control[:n])
	if err != nil || len(messages) != 1 {
		return nil, errors.New("no streams came")
	}
	return unix.ParseUnixRights(&messages[0])
}

// run returns once the command and all its descendants have gone.
func (r reaperRequest) run(streams []int) (reply reaperReply) {
	// Pdeathsig is tied to the thread, and init keeps to the main one.
	attr := &syscall.ProcAttr{Dir: r.Dir, Env: r.Env, Sys: &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}}
	for _, fd := range streams {
		defer unix.Close(fd)
		attr.Files = append(attr.Files, uintptr(fd))
	}
	pid, err := syscall.ForkExec(r.Path, r.Args, attr)
	if err != nil {
		reply.Errno = syscall.EINVAL
		errors.As(err, &reply.Errno)
		return reply
	}
	status := reapUntil(pid)
	unix.Kill(-pid, unix.SIGKILL)
	for hasChildren() && killDescendants(os.Getpid()) {
		unix.Wait4(-1, nil, 0, nil)
	}
	if status.Exited() {
		reply.Exit.Status = status.ExitStatus()
	} else {
		reply.Exit.Crash = "signal: " + status.Signal().String()
	}
	return reply
}

// reapUntil waits for the child pid, and for any orphans that end before it.
func reapUntil(pid int) (status unix.WaitStatus) {
	for {
		ended, err := unix.Wait4(-1, &status, 0, nil)
		if ended == pid || err == unix.ECHILD {
			return status
		}
	}
}

// hasChildren waits for the children that have ended, and reports whether any
// is left.
func hasChildren() bool {
	for {
		ended, err := unix.Wait4(-1, nil, unix.WNOHANG, nil)
		if ended <= 0 {
			return err == nil
		}
	}
}
