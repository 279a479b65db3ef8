# docker build -f docker/Dockerfile -t fxd .                      every format
# docker build -f docker/Dockerfile -t fxd:slim --target slim .   no MP4, WebM, HEIC or AVIF
#
# The package lists are the Makefile's. tools/make/docker.mk lays out what is copied into an image.

FROM debian:bookworm-slim AS toolchain
WORKDIR /src
COPY Makefile ./
COPY tools/need-packages.sh tools/
RUN tools/need-packages.sh make && mkdir server shaders tests && make build-packages

FROM toolchain AS build-slim
COPY . .
RUN make image-files HEIF=0 RUN_PACKAGES=

FROM toolchain AS build-full
COPY . .
RUN make image-files

FROM debian:bookworm-slim AS runtime
LABEL org.opencontainers.image.title=fxd \
      org.opencontainers.image.description="An effects render service"
ENV FXD_BIND=0.0.0.0 \
    FXD_STORE=/var/lib/fxd/jobs.db \
    MESA_SHADER_CACHE_DIR=/var/cache/fxd \
    MESA_SHADER_CACHE_MAX_SIZE=64M
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["fxd", "health"]
# tini passes signals on, and reaps an ffmpeg whose worker was killed.
ENTRYPOINT ["tini", "-s", "--", "fxd"]
CMD ["serve"]
COPY tools/need-packages.sh /usr/local/sbin/need-packages

FROM runtime AS slim
COPY --from=build-slim /src/build/image/packages /usr/local/share/fxd/
RUN xargs -a /usr/local/share/fxd/packages need-packages && rm -rf /var/lib/apt/lists/*
COPY --from=build-slim /src/build/image/root /
VOLUME ["/var/lib/fxd", "/var/cache/fxd"]
USER 10001:10001

FROM runtime AS full
COPY --from=build-full /src/build/image/packages /usr/local/share/fxd/
RUN xargs -a /usr/local/share/fxd/packages need-packages && rm -rf /var/lib/apt/lists/*
COPY --from=build-full /src/build/image/root /
VOLUME ["/var/lib/fxd", "/var/cache/fxd"]
USER 10001:10001
