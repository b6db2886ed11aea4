# Teaches a shipped model your own labels: accelerate launch train.py THIS_FILE train.0.name=labels.jsonl
start_from: eptx-small-en
train:
  - {name: labels.jsonl}
  # A few of the package's problems keep the model from forgetting. For Korean use written-noun-ko alone.
  - {name: written-numeric, weight: 0.01}
  - {name: written-noun-en, weight: 0.01}
augmentation: {swap_rate: 0.1, blur_rate: 0.15}
epochs: 8
batch_size: 8
frozen_layers: 6
trainer: {learning_rate: 1.0e-4, warmup_steps: 0.1, max_grad_norm: 10.0, save_steps: 0.34, logging_steps: 0.1, seed: 1}
output_dir: runs/finetune
