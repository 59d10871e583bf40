FROM python:3.12-slim
WORKDIR /app
COPY . .
RUN pip install --no-cache-dir . && useradd --create-home crawler && install -d -o crawler /data
USER crawler
ENV PYTHONPATH=/app SCRAPY_SETTINGS_MODULE=settings.cluster FEEDSPIDER_DATA_DIR=/data
ENTRYPOINT ["feedspider"]
CMD ["worker"]
