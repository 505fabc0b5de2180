sed 's/"\/batches", {"images": urls}/"\/batches", {"requests": [{"custom_id": url, "image": url} for url in urls]}/' tools/caption.py |
    python3 - spring
sed -i 's/^texts = .*/try:\n    texts = in_batch(urls)\nexcept SystemExit:\n    texts = directly(urls)/' tools/caption.py
