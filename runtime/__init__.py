"""What generators and classifiers share: settings, the training loop, devices and storage."""
