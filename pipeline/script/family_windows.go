package script

import (
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// family is a program with all its children: a job object, which Windows ends when repro does. Where a job is refused,
// the program runs without one.
type family struct {
	job windows.Handle
	// These are passed as bare addresses, so they must not lie on a stack, which can move.
	limits     windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	accounting struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		times                            [4]int64
		faults, total, active, destroyed uint32
	}
}

// warden has no work here.
type warden struct{}

func newWarden(string) *warden { return nil }
func (*warden) close()         {}

//go:noinline
func newFamily(*warden, string) *family {
	f := &family{}
	f.job, _ = windows.CreateJobObject(nil, nil)
	limits := &f.limits
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	return f
}

func (f *family) start(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = cmd.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(f.job, windows.Handle(process)) })
	return nil
}

func (f *family) alive() bool {
	accounting := &f.accounting
	err := windows.QueryInformationJobObject(f.job, windows.JobObjectBasicAccountingInformation, uintptr(unsafe.Pointer(accounting)), uint32(unsafe.Sizeof(*accounting)), nil)
	return err == nil && accounting.active > 0
}

func (f *family) kill()  { _ = windows.TerminateJobObject(f.job, 1) }
func (f *family) close() { _ = windows.CloseHandle(f.job) }
