# N-EPT on Noun-MWP as in Appendix B of Cha et al. (2022). All five folds: eptx cross-validate THIS_FILE
architecture: nept
backbone: KETI-AIR/ke-t5-base
encoder_config: {dropout_rate: 0.1}
config: {language: ko, noun_operators: true, label_smoothing: 0.1, program_beams: 1}
processor: {instruction: "문제를 푸시오: "}
train: [{name: noun-mwp-fold0}]
dev: [{name: noun-mwp-fold0, split: test}]
epochs: 500
batch_size: 64
group_by_length: false
trainer:
  learning_rate: 3.0e-4
  lr_scheduler_type: constant_with_warmup
  warmup_steps: 0.01  # 5 epochs of 500
  weight_decay: 0.01
  max_grad_norm: 10.0
  eval_steps: 0.04  # every 20 epochs
  load_best_model_at_end: false  # Table B2's "500epoch" column: the test part chooses nothing
output_dir: runs/nept-paper-noun
