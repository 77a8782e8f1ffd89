FROM python:3.13-slim AS build
RUN python -m venv /opt/chaperone
WORKDIR /source
COPY . .
# --build-arg PACKAGE='.[wallet]' adds the optional wallet, '.[s3]' the S3 store for files, and '.[s3,wallet]' both.
ARG PACKAGE=.
RUN --mount=type=cache,target=/root/.cache/pip /opt/chaperone/bin/pip install --constraint constraints.txt "$PACKAGE"

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home --home-dir /data chaperone && install -d -m 700 -o chaperone /data
COPY --from=build /opt/chaperone /opt/chaperone
ENV PATH=/opt/chaperone/bin:$PATH CHAPERONE_DATA_DIR=/data HF_HOME=/data/models PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=2m \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz', timeout=8)"]
ENTRYPOINT ["chaperone"]
CMD ["serve", "--host", "0.0.0.0"]
