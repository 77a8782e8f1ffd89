FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/chaperone \
    && /opt/chaperone/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.13-slim
RUN useradd --system --uid 10001 --create-home --home-dir /data chaperone
COPY --from=build /opt/chaperone /opt/chaperone
ENV PATH=/opt/chaperone/bin:$PATH CHAPERONE_DATA_DIR=/data HF_HOME=/data/models
USER chaperone
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["chaperone"]
CMD ["serve", "--host", "0.0.0.0"]
