package remote

import (
	"crypto/sha1"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
)

// TestMain names a proxy, which all but loopback addresses go through, so that no mistake can reach a real server.
func TestMain(m *testing.M) {
	var strays atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		strays.Add(1)
		w.WriteHeader(http.StatusForbidden)
	}))
	for name, value := range map[string]string{"HTTP_PROXY": proxy.URL, "HTTPS_PROXY": proxy.URL, "NO_PROXY": "", "no_proxy": ""} {
		os.Setenv(name, value)
	}
	status := m.Run()
	if strays.Load() > 0 {
		fmt.Println("a request was meant for another machine")
		status = 1
	}
	os.Exit(status)
}

func TestABucketIsFoundInItsRegion(t *testing.T) {
	for name, misdirected := range map[string]func(http.ResponseWriter){
		"in a header": func(w http.ResponseWriter) {
			w.Header().Set("X-Amz-Bucket-Region", "eu-west-2")
			refuse(w, http.StatusMovedPermanently, "PermanentRedirect", "")
		},
		"in the body": func(w http.ResponseWriter) {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprint(w, "<Error><Code>AuthorizationHeaderMalformed</Code><Region>eu-west-2</Region></Error>")
		},
	} {
		for _, configured := range []string{"", "us-west-1"} {
			t.Run(name+configured, func(t *testing.T) {
				var server fakeS3
				var detours atomic.Int32
				s := bucketSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					switch {
					case r.URL.Query().Has("location"):
						refuse(w, http.StatusForbidden, "AccessDenied", "")
					case !strings.Contains(r.Header.Get("Authorization"), "/eu-west-2/s3/"):
						detours.Add(1)
						misdirected(w)
					default:
						server.ServeHTTP(w, r)
					}
				}))
				t.Setenv("AWS_REGION", configured)
				writer, reader := newUser(t, s), newUser(t, s)
				keys := writer.computeMany(3)
				writer.push(keys...)
				if got := reader.fetchAll(keys...); got != 3 || detours.Load() != 2 {
					t.Errorf("fetched %d after %d detours: %q", got, detours.Load(), reader.warnings)
				}
			})
		}
	}
}

// amazon stands in for S3, for the services that give out credentials, and for the metadata services.
type amazon struct {
	t *testing.T
	// signer is the Authorization header of the last request to S3, or nil.
	signer atomic.Pointer[string]
}

func (a *amazon) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch signer := r.Header.Get("Authorization"); {
	case strings.HasPrefix(r.URL.Path, "/repro/"):
		a.signer.Store(&signer)
		refuse(w, http.StatusForbidden, "AccessDenied", "no access for "+secret)
	case r.Header.Get("X-Amz-Sso_bearer_token") == "token":
		fmt.Fprint(w, `{"roleCredentials": {"accessKeyId": "signed-on", "secretAccessKey": "s", "sessionToken": "t", "expiration": 32503680000000}}`)
	case r.FormValue("Action") == "AssumeRole" && strings.Contains(signer, "Credential=filed/"):
		fmt.Fprint(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>assumed</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
			<SessionToken>t</SessionToken><Expiration>3000-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`)
	case r.FormValue("Action") == "AssumeRole":
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprintf(w, "<ErrorResponse><Error><Code>ExpiredToken</Code><Message>%s</Message></Error></ErrorResponse>", secret)
	default:
		a.t.Errorf("%s was asked for", r.URL)
		w.WriteHeader(http.StatusForbidden)
	}
}

func TestCredentials(t *testing.T) {
	const (
		keys      = "aws_access_key_id = filed\naws_secret_access_key = " + secret + "\n"
		role      = "role_arn = arn:aws:iam::123456789012:role/lab\n"
		sso       = "sso_region = eu-west-1\nsso_account_id = 123456789012\nsso_role_name = lab\nsso_start_url = "
		anonymous = "no credentials in the AWS variables or files"
		refused   = "AccessDenied (status 403)"
	)
	for name, c := range map[string]struct {
		env, config string
		// signer is part of the signature that S3 must see. Without one, a request is anonymous or is never made.
		signer, failure string
	}{
		"nothing":              {failure: anonymous},
		"only a region":        {config: "[default]\nregion = eu-west-1\ndefaults_mode = auto\n", failure: anonymous},
		"in a container":       {env: "AWS_CONTAINER_CREDENTIALS_FULL_URI=$URL/container", failure: anonymous},
		"variables first":      {"AWS_ACCESS_KEY_ID=set AWS_SECRET_ACCESS_KEY=s AWS_PROFILE=lab", "[profile lab]\n" + keys, "=set/", refused},
		"half the variables":   {env: "AWS_ACCESS_KEY_ID=set", failure: "only one of"},
		"profile":              {"AWS_PROFILE=lab", "[profile lab]\n" + keys, "=filed/", refused},
		"profile's region":     {"", "[default]\nregion = eu-north-1\n" + keys, "/eu-north-1/s3/", refused},
		"profile's server":     {"", "[default]\nendpoint_url = $URL\n" + keys, "=filed/", refused},
		"mistyped profile":     {"AWS_PROFILE=lba", "[profile lab]\n" + keys, "", `no profile "lba"`},
		"mistyped default":     {"AWS_DEFAULT_PROFILE=lba", "[profile lab]\n" + keys, "", `no profile "lba"`},
		"mistyped source":      {"", "[default]\n" + role + "source_profile = lba\n", "", "lba"},
		"role":                 {"", "[default]\n" + role + "source_profile = lab\n[profile lab]\n" + keys, "=assumed/", refused},
		"role, expired":        {"", "[default]\n" + role + "source_profile = default\n" + strings.Replace(keys, "filed", "stale", 1), "", "ExpiredToken"},
		"role of the instance": {"", "[default]\n" + role + "credential_source = Ec2InstanceMetadata\n", "", "gives no credentials"},
		"role of a container":  {"AWS_CONTAINER_CREDENTIALS_FULL_URI=$URL/container", "[default]\n" + role + "credential_source = EcsContainer\n", "", "no metadata service"},
		"sign-on":              {"", "[default]\n" + sso + "$URL/3000\n", "=signed-on/", refused},
		"sign-on, expired":     {"", "[default]\n" + sso + "$URL/2000\n", "", "session has expired"},
		"process":              {"", `[default]` + "\n" + `credential_process = echo '{"Version": 1, "AccessKeyId": "printed", "SecretAccessKey": "s"}'`, "=printed/", refused},
		"process, garbled":     {"", "[default]\ncredential_process = echo " + secret, "", "credential_process failed"},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "process" && runtime.GOOS == "windows" {
				t.Skip("the command is quoted for sh")
			}
			server, home := &amazon{t: t}, t.TempDir()
			s := bucketSite(t, server)
			expand := strings.NewReplacer("$URL", s.endpoint).Replace
			for setting := range strings.FieldsSeq("AWS_ACCESS_KEY_ID= AWS_SECRET_ACCESS_KEY= AWS_REGION= AWS_ENDPOINT_URL_STS=$URL AWS_ENDPOINT_URL_SSO=$URL " + c.env) {
				name, value, _ := strings.Cut(expand(setting), "=")
				t.Setenv(name, value)
			}
			t.Setenv("HOME", home)
			t.Setenv("USERPROFILE", home)
			t.Setenv("AWS_CONFIG_FILE", filepath.Join(home, "config"))
			check(t, os.WriteFile(filepath.Join(home, "config"), []byte(expand(c.config)), 0o600))
			check(t, os.MkdirAll(home+"/.aws/sso/cache", 0o700))
			for _, year := range []string{"2000", "3000"} {
				file := fmt.Sprintf("%s/.aws/sso/cache/%x.json", home, sha1.Sum([]byte(s.endpoint+"/"+year)))
				check(t, os.WriteFile(file, []byte(`{"accessToken": "token", "expiresAt": "`+year+`-01-01T00:00:00Z"}`), 0o600))
			}
			if strings.Contains(c.config, "endpoint_url") {
				s.endpoint = ""
			}

			_, err := newUser(t, s).Push(t.Context(), nil, false)
			if err == nil || !strings.Contains(err.Error(), c.failure) || strings.Contains(err.Error(), secret) {
				t.Errorf("error %v, want one with %q", err, c.failure)
			}
			switch signed := server.signer.Load(); {
			case (signed != nil) != (c.failure == refused || c.failure == anonymous):
				t.Errorf("S3 was asked: %t", signed != nil)
			case signed != nil && (!strings.Contains(*signed, c.signer) || (*signed == "") != (c.signer == "")):
				t.Errorf("signed as %q, want %q", *signed, c.signer)
			}
		})
	}
}

func TestAPublicBucketNeedsNoCredentials(t *testing.T) {
	s := bucketSite(t, &fakeS3{})
	writer := newUser(t, s)
	keys := writer.computeMany(2)
	writer.push(keys...)
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "")
	if reader := newUser(t, s); reader.fetchAll(keys...) != 2 {
		t.Errorf("not fetched: %q", reader.warnings)
	}
}
