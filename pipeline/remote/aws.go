package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/endpointcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// newClient follows the user's AWS variables and files. An endpoint, if given, prevails over theirs.
func newClient(endpoint string) (*s3.Client, error) {
	ctx := context.Background() // the client outlives the request that first needs it
	settings, err := loadSettings(ctx)
	if err != nil {
		return nil, fmt.Errorf("the AWS settings are wrong: %w", err)
	}
	// The library falls back on a metadata service just when the user has set up no credentials.
	if keys := settings.Credentials; aws.IsCredentialsProvider(keys, (*ec2rolecreds.Provider)(nil)) || aws.IsCredentialsProvider(keys, (*endpointcreds.Provider)(nil)) {
		settings.Credentials = aws.AnonymousCredentials{}
	} else if _, err := keys.Retrieve(ctx); err != nil {
		if _, ran := errors.AsType[*processcreds.ProviderError](err); ran {
			err = errors.New("the profile's credential_process failed") // the library would quote its output
		}
		return nil, fmt.Errorf("the AWS login gives no credentials, and may have expired: %w", explain(err, false))
	}
	return s3.NewFromConfig(settings, func(o *s3.Options) {
		if endpoint != "" {
			o.BaseEndpoint = &endpoint
		}
		server := strings.TrimSuffix(aws.ToString(o.BaseEndpoint), "/")
		if server == "https://s3.amazonaws.com" {
			o.BaseEndpoint = nil // so that the host follows the region
		}
		// Of the other servers, most cannot take the bucket in the host's name, and Alibaba's take it nowhere else.
		o.UsePathStyle = o.BaseEndpoint != nil && !strings.HasSuffix(server, ".aliyuncs.com")
		// Many know nothing of Amazon's newer checksums.
		o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	}), nil
}

func loadSettings(ctx context.Context) (aws.Config, error) {
	env, err := config.NewEnvConfig()
	if err != nil {
		return aws.Config{}, err
	}
	// The library passes over these slips in silence.
	if !env.Credentials.HasKeys() && os.Getenv("AWS_ACCESS_KEY_ID")+os.Getenv("AWS_SECRET_ACCESS_KEY") != "" {
		return aws.Config{}, errors.New("only one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY is set")
	}
	profile := env.SharedConfigProfile
	_, err = config.LoadSharedConfigProfile(ctx, cmp.Or(profile, config.DefaultSharedConfigProfile), func(o *config.LoadSharedConfigOptions) {
		o.ConfigFiles = []string{cmp.Or(env.SharedConfigFile, config.DefaultSharedConfigFilename())}
		o.CredentialsFiles = []string{cmp.Or(env.SharedCredentialsFile, config.DefaultSharedCredentialsFilename())}
	})
	if absent, ok := errors.AsType[config.SharedConfigProfileNotExistError](err); ok && (profile != "" || absent.Profile != config.DefaultSharedConfigProfile) {
		return aws.Config{}, fmt.Errorf("the AWS files have no profile %q", absent.Profile)
	}
	return config.LoadDefaultConfig(ctx,
		config.WithDefaultRegion("us-east-1"),
		config.WithLogger(logging.Nop{}),
		config.WithEC2IMDSClientEnableState(imds.ClientDisabled),
		config.WithEndpointCredentialOptions(func(o *endpointcreds.Options) {
			o.Retryer = aws.NopRetryer{}
			o.HTTPClient = smithyhttp.ClientDoFunc(func(*http.Request) (*http.Response, error) {
				return nil, errors.New("repro asks no metadata service")
			})
		}),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) { t.MaxIdleConnsPerHost = t.MaxIdleConns })),
		config.WithRetryer(func() aws.Retryer { return retry.AddWithMaxBackoffDelay(retry.NewStandard(), time.Second/4) }),
	)
}
