package params

import "time"

type ControllerAPIInfo struct {
	Addresses []string `json:"addresses"`
	CACert    string   `json:"cacert"`
	Error     *Error   `json:"error,omitempty"`
}

type ControllerVersion struct {
	Version   string `json:"version"`
	GitCommit string `json:"git-commit"`
}

type UserAccess struct {
	UserTag string `json:"user-tag"`
	Access  string `json:"access"`
}

type UserInfoRequest struct {
	Entities        []Entity `json:"entities"`
	IncludeDisabled bool     `json:"include-disabled"`
}

type UserInfo struct {
	Username    string    `json:"username"`
	DisplayName string    `json:"display-name"`
	Access      string    `json:"access"`
	CreatedBy   string    `json:"created-by"`
	DateCreated time.Time `json:"date-created"`
	Disabled    bool      `json:"disabled"`
}

type AddUsers struct {
	Users []AddUser `json:"users"`
}

type AddUser struct {
	Username string `json:"username"`
	Password string `json:"password"`
}

type AddUserResult struct {
	Tag       string `json:"tag,omitempty"`
	SecretKey []byte `json:"secret-key,omitempty"`
	Error     *Error `json:"error,omitempty"`
}

type CloudResult struct {
	Cloud *Cloud `json:"cloud,omitempty"`
	Error *Error `json:"error,omitempty"`
}

type Cloud struct {
	Type              string        `json:"type"`
	HostCloudRegion   string        `json:"host-cloud-region,omitempty"`
	Endpoint          string        `json:"endpoint,omitempty"`
	Regions           []CloudRegion `json:"regions,omitempty"`
	CACertificates    []string      `json:"ca-certificates,omitempty"`
	IsControllerCloud bool          `json:"is-controller-cloud,omitempty"`
}

type CloudRegion struct {
	Name     string `json:"name"`
	Endpoint string `json:"endpoint,omitempty"`
}

type Run struct {
	Commands     string        `json:"commands"`
	Timeout      time.Duration `json:"timeout"`
	Machines     []string      `json:"machines"`
	Applications []string      `json:"applications"`
	Units        []string      `json:"units"`
}

type EnqueuedActions struct {
	Operation string         `json:"operation"`
	Actions   []ActionResult `json:"actions,omitempty"`
}

type ActionResult struct {
	Action  *Action       `json:"action,omitempty"`
	Status  string        `json:"status,omitempty"`
	Message string        `json:"message,omitempty"`
	Output  *ActionOutput `json:"output,omitempty"`
	Error   *Error        `json:"error,omitempty"`
}

type Action struct {
	Tag      string `json:"tag"`
	Receiver string `json:"receiver"`
	Name     string `json:"name"`
}

// ActionOutput has two sets of keys: older agents use the capitalised one.
type ActionOutput struct {
	ReturnCode *int   `json:"return-code,omitempty"`
	Stdout     string `json:"stdout,omitempty"`
	Stderr     string `json:"stderr,omitempty"`
	OldCode    string `json:"Code,omitempty"`
	OldStdout  string `json:"Stdout,omitempty"`
	OldStderr  string `json:"Stderr,omitempty"`
}

type UpdateClouds struct {
	Clouds []UpdateCloud `json:"clouds"`
}

type UpdateCloud struct {
	Name  string `json:"name"`
	Cloud Cloud  `json:"cloud"`
}

type InitiateMigration struct {
	Specs  []MigrationSpec `json:"specs"`
	DryRun bool            `json:"dry-run"`
}

type MigrationSpec struct {
	ModelTag string          `json:"model-tag"`
	Target   MigrationTarget `json:"target-info"`
}

type MigrationTarget struct {
	ControllerTag   string   `json:"controller-tag"`
	ControllerAlias string   `json:"controller-alias"`
	Addrs           []string `json:"addrs"`
	CACert          string   `json:"ca-cert"`
	AuthTag         string   `json:"auth-tag"`
	Password        string   `json:"password"`
	// Token is what a JAAS gave for this migration.
	Token string `json:"token"`
}

type AddCloud struct {
	Name  string `json:"name"`
	Force bool   `json:"force"`
}

type MigrationResult struct {
	ModelTag    string `json:"model-tag"`
	MigrationID string `json:"migration-id"`
	Error       *Error `json:"error,omitempty"`
}
