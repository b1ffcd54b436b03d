# Part of services.sh: SeaweedFS's S3 server, with one bucket and a user who may only read it.

start_seaweedfs() {
  mkdir "$state/seaweedfs"
  cat >"$state/s3.json" <<JSON
{"identities": [
  {"name": "writer", "credentials": [{"accessKey": "writer", "secretKey": "writer-secret"}], "actions": ["Admin", "Read", "List", "Write"]},
  {"name": "reader", "credentials": [{"accessKey": "reader", "secretKey": "reader-secret"}], "actions": ["Read", "List"]}
]}
JSON
  daemon seaweedfs "$home/seaweedfs/bin/weed" server -dir="$state/seaweedfs" -ip=127.0.0.1 -ip.bind=127.0.0.1 \
    -master.telemetry=false -master.port=19333 -master.volumeSizeLimitMB=256 -volume.port=18080 -volume.max=16 \
    -filer.port=18888 -filer.localSocket="$state/filer.sock" \
    -s3 -s3.ip.bind=127.0.0.1 -s3.port=18333 -s3.port.iceberg=0 -s3.localSocket="$state/s3.sock" -s3.config="$state/s3.json"
  echo "export REPRO_TEST_S3=http://127.0.0.1:18333" >>"$state/env"
}

s3_put() {
  curl --silent --fail --fail-early --parallel --parallel-immediate --max-time 2 \
    --noproxy '*' --aws-sigv4 aws:amz:us-east-1:s3 --user writer:writer-secret \
    --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' --request PUT --data "$2" "http://127.0.0.1:18333/$1"
}

await_seaweedfs() {
  await seaweedfs s3_put repro ''
  # For about its first 15 s it stalls writes that come together.
  await seaweedfs s3_put 'repro/ready/[1-32]' yes
}
