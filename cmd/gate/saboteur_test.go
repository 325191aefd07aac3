package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
	"time"

	"lockstep/fastrt"
)

// sabotage is the command "saboteur": fastrt, misbehaving at each frame that
// holds TEXT.
//
//	saboteur change TEXT NEW  puts NEW in the place of TEXT
//	saboteur drop TEXT        leaves the frame out
//	saboteur double TEXT      writes the frame twice
//	saboteur babble TEXT      writes a line of prose first
//	saboteur exit TEXT        writes half of the frame, and exits with status 0
//	saboteur hang TEXT        starts a child, makes the file "hung", and sleeps
func sabotage() {
	if os.Args[1] == "sleep" {
		time.Sleep(time.Minute)
		return
	}
	r, w := io.Pipe()
	go func() { w.CloseWithError(fastrt.Serve(os.Stdin, w)) }()
	for frames := bufio.NewReader(r); ; {
		frame, err := frames.ReadString('\n')
		if err != nil {
			return
		}
		if strings.Contains(frame, os.Args[2]) {
			frame = misbehave(os.Args[1], frame)
		}
		fmt.Print(frame)
	}
}

func misbehave(how, frame string) string {
	switch how {
	case "change":
		return strings.Replace(frame, os.Args[2], os.Args[3], 1)
	case "double":
		return frame + frame
	case "babble":
		return "warning: low on coffee\n" + frame
	case "exit":
		fmt.Print(frame[:len(frame)/2])
		os.Exit(0)
	case "hang":
		child := exec.Command("saboteur", "sleep")
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		if err := child.Start(); err != nil {
			log.Fatal(err)
		}
		os.WriteFile("hung", nil, 0o666)
		child.Wait()
	}
	return ""
}
