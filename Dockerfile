# Any image of Debian 12 will do. The result holds only the binary and the libraries that it loads.
ARG BASE_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BASE_IMAGE} AS toolchain
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      ccache cmake g++ ninja-build \
      libboost-url1.81-dev libboost1.81-dev libcli11-dev libsimdjson-dev libspdlog-dev libssl-dev \
      libyaml-cpp-dev nlohmann-json3-dev prometheus-cpp-dev zlib1g-dev \
 && apt-get clean

FROM toolchain AS build
WORKDIR /src
COPY . .
# One job a core: each compiler can take over 1 GiB.
RUN --mount=type=cache,target=/var/cache/ccache \
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_DIR=/var/cache/ccache CCACHE_BASEDIR=/src \
 && cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF -DOWNERGUARD_WERROR=ON \
 && cmake --build build --parallel "$(nproc)" \
 && cmake --install build --prefix /image/usr --strip \
 && deploy/copy-libraries /image/usr/bin/ownerguard /image

FROM scratch
LABEL org.opencontainers.image.title="ownerguard" \
      org.opencontainers.image.description="A Kubernetes admission webhook for ownerReferences" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /image /
# Numeric, so that the kubelet can verify runAsNonRoot. Any other uid works too.
USER 65532:65532
EXPOSE 8080 9443
ENTRYPOINT ["/usr/bin/ownerguard"]
CMD ["serve"]
