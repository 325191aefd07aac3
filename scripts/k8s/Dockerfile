# The image of the jobs in this directory. From the root of the checkout:
#
#	docker build -f scripts/k8s/Dockerfile -t lockstep-nightly .
#
# It keeps Go, the modules and the source, because a guided shard builds its targets.
FROM golang:1.26
WORKDIR /lockstep
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -o /usr/local/bin/gate ./cmd/gate

# A shard writes only in /out and /tmp, and needs no network.
RUN install -d -o 65532 -g 65532 /out
ENV NIGHTLY_GATE=/usr/local/bin/gate NIGHTLY_OUT=/out HOME=/tmp GOPROXY=off
USER 65532:65532
ENTRYPOINT ["/lockstep/scripts/nightly"]
