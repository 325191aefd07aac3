package host

import "golang.org/x/sys/windows"

// SystemCeiling returns the path of the ceiling that binds every run on this
// machine, if a file is there. No environment variable has a part in it.
func SystemCeiling() string {
	dir, err := windows.KnownFolderPath(windows.FOLDERID_ProgramData, 0)
	if err != nil {
		dir = `C:\ProgramData`
	}
	return dir + `\Sabline\ceiling.json`
}
