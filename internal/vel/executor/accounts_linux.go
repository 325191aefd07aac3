package executor

import (
	"fmt"
	"math"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
)

// home returns the absolute path of the directory to serve. $HOME is not asked:
// after su or sudo it may be someone else's.
func (c Config) home() (string, error) {
	if c.Home != "" {
		return filepath.Abs(c.Home)
	}
	account, err := user.LookupId(strconv.Itoa(os.Geteuid()))
	if err != nil || !filepath.IsAbs(account.HomeDir) {
		return "", fmt.Errorf("uid %d has no home in /etc/passwd; give --home DIR", os.Geteuid())
	}
	return account.HomeDir, nil
}

// uids returns the users to answer.
func (c Config) uids() ([]uint32, error) {
	person := uint32(os.Geteuid())
	if c.ServiceUser == "" {
		return []uint32{person}, nil
	}
	service, err := strconv.ParseUint(c.ServiceUser, 10, 32)
	if err != nil {
		if account, unknown := user.Lookup(c.ServiceUser); unknown == nil {
			service, err = strconv.ParseUint(account.Uid, 10, 32)
		}
	}
	if err != nil || service == math.MaxUint32 { // the kernel's word for no user
		return nil, fmt.Errorf("the service user %q is neither a name in /etc/passwd nor a uid", c.ServiceUser)
	}
	return []uint32{person, uint32(service)}, nil
}
