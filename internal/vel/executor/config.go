package executor

// A Config says how an executor is to serve. The person is this process's user.
type Config struct {
	// Socket is where to listen. Without it, systemd must have passed a socket.
	Socket string
	// Home is the directory to serve, if not the person's account's.
	Home string
	// ServiceUser is the name or uid of the one other user to answer, if any.
	ServiceUser string
	// Ready, if set, is called once connections are being taken.
	Ready func(home, socket string)
}
